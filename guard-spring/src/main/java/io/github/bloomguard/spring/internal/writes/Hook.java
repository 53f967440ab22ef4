package io.github.bloomguard.spring.write;

import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.application.ApplicationFeed;
import io.github.bloomguard.spring.source.Pool;
import io.github.bloomguard.spring.source.Sources;
import java.util.Map;
import java.util.Set;

/** One way in which the application's writes are seen. */
public interface Hook {

    /**
     * Prepares to report to these feeds, before their guards start.
     *
     * @param databases the open database of each data source that has a guard
     * @throws io.github.bloomguard.GuardException if writes that it should see would pass it by
     */
    void prepare(Map<ApplicationFeed, Pool> feeds, Sources sources, Map<Pool, JdbcGuards> databases);

    /** The names under which it writes to this key's table, such as those of entities. Empty if it does not. */
    Set<String> namesOf(ApplicationFeed feed);
}
