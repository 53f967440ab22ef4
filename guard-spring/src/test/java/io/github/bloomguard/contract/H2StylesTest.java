package io.github.bloomguard.contract;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class H2StylesTest extends StylesContract {
    /** Each database lives as long as its connection here. */
    private final List<SingleConnectionDataSource> databases = new ArrayList<>();

    @Override
    void dropDatabases() {
        databases.forEach(SingleConnectionDataSource::destroy);
    }

    @Override
    String createDatabase() {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";OPTIMIZE_REUSE_RESULTS=FALSE";
        var database = new SingleConnectionDataSource(url, true);
        databases.add(database);
        new JdbcTemplate(database).execute("SET QUERY_STATISTICS_MAX_ENTRIES 10000; SET QUERY_STATISTICS TRUE");
        return url;
    }

    @Override
    long statementsOnTables() {
        return databases.stream()
                .mapToLong(database -> new JdbcTemplate(database)
                        .queryForObject(
                                "SELECT COALESCE(SUM(execution_count), 0) FROM information_schema.query_statistics WHERE REGEXP_LIKE(sql_statement, ?, 'i')",
                                Long.class,
                                ON_TABLES))
                .sum();
    }
}
