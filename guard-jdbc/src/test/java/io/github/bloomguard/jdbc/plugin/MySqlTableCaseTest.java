package io.github.bloomguard.jdbc.plugin;

import static io.github.bloomguard.jdbc.plugin.PluginFixture.INSERT;
import static io.github.bloomguard.jdbc.plugin.Queries.query;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.servers.MySqlServer;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** A server that ignores the case of table names, as on Windows and in many managed services. */
class MySqlTableCaseTest {

    @Test
    void aTableIsRecognisedInAnyCase() throws Exception {
        try (MySqlServer server = MySqlServer.start("lower-case-table-names=1");
                TestDatabase database = new TestDatabase(server.createDatabase())) {
            database.execute("CREATE TABLE Product (Sku varchar(40), qty int)", INSERT);
            Application application = new Application(database, database.pool());
            String schema = MySqlServer.database(database.url()).toUpperCase(Locale.ROOT);
            String sql = "SELECT P.qty FROM " + schema + ".`PRODUCT` p WHERE P.sku = ?";

            application.learn(sql, "absent");

            assertThat(query(application.dataSource, sql, "new")).containsExactly("2");
        }
    }
}
