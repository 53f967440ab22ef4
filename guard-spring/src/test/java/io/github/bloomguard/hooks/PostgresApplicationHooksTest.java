package io.github.bloomguard.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.servers.PostgresServer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class PostgresApplicationHooksTest extends ApplicationHooksContract {
    @Override
    String[] database() {
        PostgresServer server = PostgresServer.shared();
        String url = server.createDatabase();
        JdbcTemplate admin = new JdbcTemplate(new DriverManagerDataSource(server.adminUrl(url)));
        admin.execute(
                Shop.SCHEMA
                        + "; CREATE ROLE hook_clerk LOGIN; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO hook_clerk");
        assertThat(admin.queryForObject("SELECT has_table_privilege('hook_clerk', 'book', 'TRIGGER')", Boolean.class))
                .isFalse();
        return new String[] {"--spring.datasource.url=" + server.url(PostgresServer.database(url), "hook_clerk")};
    }
}
