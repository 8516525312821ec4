package tiertune.trade;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;

/** A nightly job in small: posts ledger entries a row at a time, and commits at a chosen interval. */
final class Batch {
    static final int MAX_ROWS = 100_000;

    private Batch() {}

    static Map<String, Object> post(Database database, Trader trader, int rows, int interval, boolean logged)
            throws SQLException {
        String table = logged ? "ledger" : "ledger_unlogged";
        // PostgreSQL's table is never logged; Db2 turns logging off for one unit of work at a time.
        boolean perUnit = !logged && database.connection.getMetaData().getDatabaseProductName().startsWith("DB2");
        int commits = 0;
        try (PreparedStatement insert = database.connection.prepareStatement(
                "INSERT INTO " + table + " (account_id, entry, amount, posted) VALUES (?, ?, ?, CURRENT_TIMESTAMP)")) {
            for (int row = 0; row < rows; row++) {
                if (perUnit && row % interval == 0) {
                    database.update("ALTER TABLE ledger_unlogged ACTIVATE NOT LOGGED INITIALLY");
                }
                Database.bind(insert, trader.id(), row, BigDecimal.valueOf(row, 2)).executeUpdate();
                if ((row + 1) % interval == 0 || row + 1 == rows) {
                    database.connection.commit();
                    commits++;
                }
            }
        }
        return Map.of("rows", rows, "commits", commits, "logged", logged);
    }
}
