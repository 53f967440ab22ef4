package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.spring.internal.plan.Problems;
import io.github.bloomguard.spring.internal.pool.DataSources;
import java.util.Map;
import java.util.Set;

/** One way in which the application's writes are seen. */
public interface WriteHook {

    /**
     * Prepares to report to these feeds, before their guards start.
     *
     * @param feeds each with its database
     * @throws io.github.bloomguard.GuardException if writes that it should see would pass it by
     */
    void prepare(Map<ApplicationFeed, GuardedDatabase> feeds, DataSources dataSources, Problems problems);

    /** The names under which it writes to this key's table, such as those of entities. Empty if it does not. */
    Set<String> namesOf(ApplicationFeed feed);
}
