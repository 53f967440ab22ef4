package io.github.bloomguard.hooks;

import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class H2ApplicationHooksTest extends ApplicationHooksContract {
    @Override
    String[] database() {
        String url = "jdbc:h2:mem:" + UUID.randomUUID();
        new JdbcTemplate(new DriverManagerDataSource(url + ";DB_CLOSE_DELAY=-1"))
                .execute(
                        Shop.SCHEMA
                                + "; CREATE USER clerk PASSWORD ''; GRANT SELECT, INSERT, UPDATE, DELETE ON SCHEMA PUBLIC TO clerk");
        return new String[] {"--spring.datasource.url=" + url, "--spring.datasource.username=clerk"};
    }
}
