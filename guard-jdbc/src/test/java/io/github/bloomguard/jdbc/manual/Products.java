package io.github.bloomguard.jdbc.manual;

import io.github.bloomguard.Caller;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardSettings;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.JdbcGuards;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

final class Products implements AutoCloseable {
    private final DataSource dataSource;
    private final JdbcGuards guards;
    private final Guard guard;

    Products(DataSource dataSource) throws InterruptedException {
        this.dataSource = dataSource;
        guards = JdbcGuards.open(dataSource, InitializeSchema.EMBEDDED);
        guard = guards.guard("product-sku", guards.resolve("product", List.of("sku")), GuardSettings.DEFAULTS);
        guard.awaitWarmUp();
    }

    boolean exists(String sku) throws SQLException {
        if (guard.check(sku, Caller.OUTSIDE_TRANSACTION) == Verdict.ABSENT) {
            return false;
        }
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
