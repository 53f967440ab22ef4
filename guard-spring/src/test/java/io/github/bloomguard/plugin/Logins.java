package io.github.bloomguard.plugin;

import io.github.bloomguard.spring.BloomGuarded;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** A hand-written lookup, which counts its runs. */
class Logins {
    private final JdbcTemplate jdbc;
    private final AtomicInteger runs = new AtomicInteger();

    Logins(DataSource dataSource) {
        this.jdbc = new JdbcTemplate(dataSource);
    }

    @BloomGuarded(table = "account", column = "login")
    public boolean exists(String login) {
        runs.incrementAndGet();
        return isIn(jdbc, login);
    }

    static boolean isIn(JdbcTemplate jdbc, String login) {
        return jdbc.queryForObject("select count(*) from account where login = ?", Long.class, login) > 0;
    }

    /** How many of a hundred calls with an absent key get as far as the method. */
    static int runsOfAHundred(Logins logins) {
        int before = logins.runs();
        IntStream.range(0, 100).forEach(call -> logins.exists("nobody"));
        return logins.runs() - before;
    }

    int runs() {
        return runs.get();
    }
}
