package io.github.bloomguard.jdbc.manual;

import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

final class Products implements AutoCloseable {
    private final JdbcGuards guards;
    private final DataSource dataSource;

    Products(DataSource pool) {
        guards = JdbcGuards.open(pool, InitializeSchema.EMBEDDED);
        guards.guard("product-sku", guards.resolve("product", List.of("sku")), GuardSettings.DEFAULTS);
        dataSource = guards.dataSource();
    }

    boolean exists(String sku) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                PreparedStatement query = connection.prepareStatement("SELECT 1 FROM product WHERE sku = ?")) {
            query.setString(1, sku);
            return query.executeQuery().next();
        }
    }

    @Override
    public void close() {
        guards.close();
    }
}
