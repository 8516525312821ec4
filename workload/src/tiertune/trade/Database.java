package tiertune.trade;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.sql.DataSource;

/** One pooled connection, inside a transaction. Each statement is prepared, used and closed, as is usual. */
final class Database {
    interface Work<T> {
        T run(Database database) throws SQLException;
    }

    final Connection connection;

    private Database(Connection connection) {
        this.connection = connection;
    }

    static <T> T transaction(DataSource source, Work<T> work) throws SQLException {
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            try {
                T result = work.run(new Database(connection));
                connection.commit();
                return result;
            } catch (SQLException | RuntimeException failure) {
                try {
                    connection.rollback();
                } catch (SQLException second) {
                    failure.addSuppressed(second);
                }
                throw failure;
            }
        }
    }

    List<Map<String, Object>> rows(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet results = bind(statement, values).executeQuery()) {
            ResultSetMetaData columns = results.getMetaData();
            List<Map<String, Object>> rows = new ArrayList<>();
            while (results.next()) {
                Map<String, Object> row = new LinkedHashMap<>();
                for (int column = 1; column <= columns.getColumnCount(); column++) {
                    row.put(columns.getColumnLabel(column).toLowerCase(Locale.ROOT), results.getObject(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    int update(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, values).executeUpdate();
        }
    }

    /** Returns the new row's id. */
    long insert(String sql, Object... values) throws SQLException {
        // Drivers quote this name, so it must be in the case that the database folds to.
        String[] key = {connection.getMetaData().storesUpperCaseIdentifiers() ? "ID" : "id"};
        try (PreparedStatement statement = connection.prepareStatement(sql, key)) {
            bind(statement, values).executeUpdate();
            try (ResultSet keys = statement.getGeneratedKeys()) {
                keys.next();
                return keys.getLong(1);
            }
        }
    }

    static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int index = 0; index < values.length; index++) {
            statement.setObject(index + 1, values[index]);
        }
        return statement;
    }
}
