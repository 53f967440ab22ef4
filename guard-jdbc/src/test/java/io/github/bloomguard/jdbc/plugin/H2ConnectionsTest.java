package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;
import org.junit.jupiter.api.Test;

class H2ConnectionsTest extends ConnectionsContract {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }

    @Override
    Class<?> driverConnection() {
        return org.h2.jdbc.JdbcConnection.class;
    }

    @Test
    void aHealthCheckFailsWhileTheDatabaseIsDown() throws Exception {
        TestDatabase doomed = scope.closeLater(TestDatabase.h2(""));
        doomed.execute("CREATE TABLE product (sku varchar(40), qty int)");
        Application application = start(pool -> {
            pool.setJdbcUrl(doomed.url());
            pool.setConnectionTimeout(250);
        });
        application.pool.getHikariPoolMXBean().softEvictConnections();
        doomed.execute("SET EXCLUSIVE 2");
        assertHealthChecksFail(application.dataSource);
        doomed.execute("SET EXCLUSIVE 0");
    }
}
