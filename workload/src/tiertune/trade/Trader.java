package tiertune.trade;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** A session's state. It is immutable, so every change is a setAttribute that a session store sees. */
record Trader(int id, String name, List<String> watched) implements Serializable {
    private static final int WATCHED = 10;

    Trader watching(String symbol) {
        List<String> latest = new ArrayList<>(watched);
        latest.remove(symbol);
        latest.add(0, symbol);
        return new Trader(id, name, List.copyOf(latest.subList(0, Math.min(WATCHED, latest.size()))));
    }
}
