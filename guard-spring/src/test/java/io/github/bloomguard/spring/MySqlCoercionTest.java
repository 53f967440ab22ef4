package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.servers.MySqlServer;
import java.math.BigDecimal;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Application hooks follow MySQL and MariaDB where they store another value than the one that was bound. */
class MySqlCoercionTest {
    static class Codes {
        private final JdbcTemplate jdbc;

        Codes(DataSource dataSource) {
            this.jdbc = new JdbcTemplate(dataSource);
        }

        @BloomWrite(table = "item", column = "code")
        public void add(Object code) {
            jdbc.update("INSERT IGNORE INTO item (code) VALUES (?)", code);
        }

        @BloomGuarded(table = "item", column = "code")
        public boolean exists(Object code) {
            return !jdbc.queryForList("SELECT 1 FROM item WHERE code = ?", code).isEmpty();
        }
    }

    private static AnnotationConfigApplicationContext start(String definition) {
        String url = MySqlServer.shared().createDatabase();
        return Apps.small(
                context -> {
                    context.registerBean(HikariDataSource.class, () -> {
                        HikariDataSource pool = Wire.tap(new HikariDataSource());
                        pool.setJdbcUrl(url);
                        pool.setMaximumPoolSize(2);
                        JdbcTemplate jdbc = new JdbcTemplate(pool);
                        jdbc.execute("CREATE TABLE parent (id INT PRIMARY KEY)");
                        jdbc.execute("CREATE TABLE item (other INT, code " + definition + ")");
                        return pool;
                    });
                    context.register(Codes.class);
                },
                "bloom-guard.write-hooks=application");
    }

    static Stream<Arguments> writes() {
        return Stream.of(
                Arguments.of("VARCHAR(3)", "abcdef", "abc"),
                Arguments.of("VARCHAR(3) NOT NULL", null, ""),
                Arguments.of("VARCHAR(9) DEFAULT (concat('a', 'b'))", "given", "given"),
                Arguments.of("BINARY(2)", new byte[] {1, 2, 3}, new byte[] {1, 2}),
                Arguments.of("BINARY(2) NOT NULL", null, new byte[2]),
                Arguments.of("TINYINT", -300, -128),
                Arguments.of("MEDIUMINT UNSIGNED", 20_000_000, 16_777_215),
                Arguments.of("INT UNSIGNED", -1, 0),
                Arguments.of("INT NOT NULL", null, 0),
                Arguments.of("DECIMAL(3, 1)", new BigDecimal("99.96"), new BigDecimal("99.9")));
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aValueIsFoundAsItWasStoredWithNoRebuild(String definition, Object bound, Object stored) {
        try (var app = start(definition)) {
            assertFoundOnceWritten(app.getBean(Codes.class), bound, stored);

            assertThat(Wire.isSoonSparedBy(() -> app.getBean(Codes.class).exists(another(stored))))
                    .isTrue();
            assertThat(app.getBean(BloomGuards.class).statuses().get(0).rebuilds())
                    .isEqualTo(1);
        }
    }

    @Test
    void zeroAsksForAGeneratedKey() {
        try (var app = start("BIGINT AUTO_INCREMENT PRIMARY KEY")) {
            assertFoundOnceWritten(app.getBean(Codes.class), 0L, 1L);
        }
    }

    @Test
    void aColumnThatChangesUnwrittenIsRefused() {
        assertThat(Apps.refusal(() -> start("INT AS (other + 1) STORED"))).contains("computes column", "item.code");
        assertThat(Apps.refusal(() -> start("INT, FOREIGN KEY (code) REFERENCES parent (id) ON UPDATE CASCADE")))
                .contains("foreign key", "item.code");
    }

    private static void assertFoundOnceWritten(Codes codes, Object bound, Object stored) {
        assertThat(Wire.isSoonSparedBy(() -> assertThat(codes.exists(stored)).isFalse()))
                .isTrue();
        codes.add(bound);
        assertThat(codes.exists(stored)).isTrue();
    }

    private static Object another(Object stored) {
        return stored instanceof String ? "no" : stored instanceof byte[] ? new byte[] {7, 7} : (Object) 7;
    }
}
