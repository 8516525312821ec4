package tiertune.trade;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The business: every statement here is one that PostgreSQL and Db2 both accept. */
final class Broker {
    private static final BigDecimal TICK = new BigDecimal("0.01");

    private final Database database;

    Broker(Database database) {
        this.database = database;
    }

    Trader logIn(String name, String password) throws SQLException {
        var found = database.rows("SELECT id FROM accounts WHERE name = ? AND password = ?", name, password);
        if (found.isEmpty()) {
            throw new Refusal(401, "wrong name or password");
        }
        int id = (Integer) found.get(0).get("id");
        database.update("UPDATE accounts SET logins = logins + 1, last_login = CURRENT_TIMESTAMP WHERE id = ?", id);
        return new Trader(id, name, List.of());
    }

    List<Map<String, Object>> mostTraded() throws SQLException {
        return database.rows(
                "SELECT symbol, company, price, volume FROM quotes ORDER BY volume DESC, symbol FETCH FIRST 5 ROWS ONLY");
    }

    Map<String, Object> quote(String symbol) throws SQLException {
        var found = database.rows(
                "SELECT symbol, company, price, price - open_price AS movement, volume FROM quotes WHERE symbol = ?",
                symbol);
        if (found.isEmpty()) {
            throw new Refusal(404, "no such share");
        }
        return found.get(0);
    }

    Map<String, Object> portfolio(Trader trader) throws SQLException {
        var account = database.rows("SELECT balance FROM accounts WHERE id = ?", trader.id());
        var holdings = database.rows(
                "SELECT h.symbol, q.company, h.quantity, q.price, h.quantity * q.price AS worth"
                        + " FROM holdings h JOIN quotes q ON q.symbol = h.symbol"
                        + " WHERE h.account_id = ? ORDER BY h.symbol",
                trader.id());
        var orders = database.rows(
                "SELECT id, symbol, side, quantity, price FROM orders"
                        + " WHERE account_id = ? ORDER BY id DESC FETCH FIRST 5 ROWS ONLY",
                trader.id());
        return Map.of("name", trader.name(), "balance", account.get(0).get("balance"),
                "holdings", holdings, "orders", orders, "watched", trader.watched());
    }

    /** Locks the share, then the account, then the holding. One order for all trades means no deadlock. */
    Map<String, Object> trade(Trader trader, String side, String symbol, int quantity) throws SQLException {
        boolean buying = side.equals("buy");
        database.update("UPDATE quotes SET volume = volume + ?, price = GREATEST(1, price + ?) WHERE symbol = ?",
                quantity, buying ? TICK : TICK.negate(), symbol);
        BigDecimal price = (BigDecimal) quote(symbol).get("price");
        BigDecimal cost = price.multiply(BigDecimal.valueOf(buying ? quantity : -quantity));
        if (database.update("UPDATE accounts SET balance = balance - ? WHERE id = ? AND balance >= ?",
                cost, trader.id(), cost) == 0) {
            throw new Refusal(409, "not enough money");
        }
        if (buying) {
            addShares(trader, symbol, quantity);
        } else {
            takeShares(trader, symbol, quantity);
        }
        long order = database.insert(
                "INSERT INTO orders (account_id, symbol, side, quantity, price, placed)"
                        + " VALUES (?, ?, ?, ?, ?, CURRENT_TIMESTAMP)",
                trader.id(), symbol, side, quantity, price);
        return Map.of("order", order, "side", side, "symbol", symbol, "quantity", quantity, "price", price);
    }

    private void addShares(Trader trader, String symbol, int quantity) throws SQLException {
        if (database.update("UPDATE holdings SET quantity = quantity + ? WHERE account_id = ? AND symbol = ?",
                quantity, trader.id(), symbol) == 0) {
            database.update("INSERT INTO holdings (account_id, symbol, quantity) VALUES (?, ?, ?)",
                    trader.id(), symbol, quantity);
        }
    }

    private void takeShares(Trader trader, String symbol, int quantity) throws SQLException {
        if (database.update(
                "UPDATE holdings SET quantity = quantity - ? WHERE account_id = ? AND symbol = ? AND quantity >= ?",
                quantity, trader.id(), symbol, quantity) == 0) {
            throw new Refusal(409, "not enough shares");
        }
        database.update("DELETE FROM holdings WHERE account_id = ? AND symbol = ? AND quantity = 0", trader.id(), symbol);
    }
}
