package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** A hand-written repository on the table {@code item}. */
class Items {
    private final JdbcTemplate jdbc;
    private final AtomicInteger calls = new AtomicInteger();

    Items(DataSource dataSource) {
        this.jdbc = new JdbcTemplate(dataSource);
    }

    @BloomGuarded(table = "item", column = "code")
    public boolean exists(String code) {
        calls.incrementAndGet();
        return jdbc.queryForObject("select count(*) > 0 from item where code = ?", Boolean.class, code);
    }

    /** Whether a call with a key that no row has gets as far as the method. */
    static boolean goesThrough(Items items) {
        int before = items.calls();
        assertThat(items.exists("no")).isFalse();
        return items.calls() > before;
    }

    int calls() {
        return calls.get();
    }
}
