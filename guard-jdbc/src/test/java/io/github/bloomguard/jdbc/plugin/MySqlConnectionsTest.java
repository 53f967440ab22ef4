package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.MySqlServer;
import org.junit.jupiter.api.Test;

class MySqlConnectionsTest extends ConnectionsContract {

    @Override
    TestDatabase createDatabase() {
        return mySql("");
    }

    @Override
    Class<?> driverConnection() {
        return database.url().startsWith("jdbc:mysql:")
                ? com.mysql.cj.jdbc.JdbcConnection.class
                : org.mariadb.jdbc.Connection.class;
    }

    @Test
    void aHealthCheckFailsWhileTheDatabaseIsDown() throws Exception {
        TestDatabase doomed = scope.closeLater(mySql(""));
        doomed.execute("CREATE TABLE product (sku varchar(40), qty int)");
        Application application = start(pool -> {
            pool.setJdbcUrl(doomed.url());
            pool.setConnectionTimeout(250);
        });
        doomed.execute("DROP DATABASE " + MySqlServer.database(doomed.url()));
        application.pool.getHikariPoolMXBean().softEvictConnections();
        assertHealthChecksFail(application.dataSource);
    }
}
