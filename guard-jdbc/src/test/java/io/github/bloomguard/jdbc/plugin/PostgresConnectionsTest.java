package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.PostgresServer;
import org.junit.jupiter.api.Test;

class PostgresConnectionsTest extends ConnectionsContract {

    @Override
    TestDatabase createDatabase() {
        return postgres();
    }

    @Override
    Class<?> driverConnection() {
        return org.postgresql.PGConnection.class;
    }

    @Test
    void aHealthCheckFailsWhileTheDatabaseIsDown() throws Exception {
        TestDatabase doomed = scope.closeLater(postgres());
        doomed.execute("CREATE TABLE product (sku varchar(40), qty int)");
        Application application = start(pool -> {
            pool.setJdbcUrl(doomed.url());
            pool.setConnectionTimeout(250);
        });
        database.execute("ALTER DATABASE " + PostgresServer.database(doomed.url()) + " ALLOW_CONNECTIONS false");
        application.pool.getHikariPoolMXBean().softEvictConnections();
        assertHealthChecksFail(application.dataSource);
    }
}
