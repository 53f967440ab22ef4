package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.hooks.Shouted;
import io.github.bloomguard.servers.PostgresServer;
import java.util.UUID;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** Application hooks refuse a column whose values are not the ones that the application binds. */
class UnreportableColumnTest {
    private static String h2() {
        return "jdbc:h2:mem:" + UUID.randomUUID();
    }

    private static String postgres() {
        return PostgresServer.shared().adminUrl(PostgresServer.shared().createDatabase());
    }

    private static AnnotationConfigApplicationContext start(
            String url, String clause, Consumer<AnnotationConfigApplicationContext> more) {
        return Apps.small(
                context -> {
                    context.registerBean(HikariDataSource.class, () -> {
                        HikariDataSource pool = new HikariDataSource();
                        pool.setJdbcUrl(url);
                        pool.setMaximumPoolSize(3);
                        new JdbcTemplate(pool)
                                .execute("CREATE TABLE parent (name VARCHAR(9) PRIMARY KEY);"
                                        + " CREATE TABLE item (id BIGINT, other VARCHAR(9) REFERENCES parent ON UPDATE CASCADE,"
                                        + " code VARCHAR(9) " + clause + ")");
                        return pool;
                    });
                    context.register(Items.class);
                    more.accept(context);
                },
                "bloom-guard.write-hooks=application");
    }

    private static String refusal(String url, String clause) {
        return Apps.refusal(() -> start(url, clause, context -> {}));
    }

    @Test
    void refusesAComputedColumn() {
        assertThat(refusal(h2(), "GENERATED ALWAYS AS (upper(other))")).contains("computes column", "ITEM.CODE");
        assertThat(refusal(postgres(), "GENERATED ALWAYS AS (id::text) STORED"))
                .contains("computes column", "item.code");
    }

    @Test
    void refusesAColumnThatHibernateTransforms() {
        assertThat(Apps.refusal(() -> start(
                        h2(),
                        "",
                        context -> context.registerBean(LocalContainerEntityManagerFactoryBean.class, () -> {
                            var factory = new LocalContainerEntityManagerFactoryBean();
                            factory.setDataSource(context.getBean(DataSource.class));
                            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
                            factory.setManagedTypes(PersistenceManagedTypes.of(Shouted.class.getName()));
                            return factory;
                        }))))
                .contains("ITEM(CODE)", "upper(?)", "@ColumnTransformer");
    }

    @Test
    void refusesAColumnThatAForeignKeyChanges() {
        for (String rule : new String[] {"ON UPDATE CASCADE", "ON UPDATE SET DEFAULT", "ON DELETE SET DEFAULT"}) {
            assertThat(refusal(h2(), "REFERENCES parent " + rule)).contains("foreign key", "ITEM.CODE");
            assertThat(refusal(postgres(), "REFERENCES parent " + rule)).contains("foreign key", "item.code");
        }
        try (var app = start(h2(), "REFERENCES parent ON DELETE CASCADE ON UPDATE SET NULL", context -> {})) {
            assertThat(Items.isStopped(app.getBean(Items.class))).isTrue();
        }
    }
}
