package io.github.bloomguard.jdbc.internal.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.WriteHooksContract;
import io.github.bloomguard.servers.PostgresServer;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresHooksTest extends WriteHooksContract {

    @Override
    protected TestDatabase createDatabase() {
        return new TestDatabase(PostgresServer.shared().createDatabase());
    }

    @Override
    protected boolean allowOpenTransactions() {
        PostgresServer.shared().allowLeases(database.url());
        return true;
    }

    /** Snapshots and filters in Redis are kept under this text, so a change to it would cost every user a scan. */
    @Test
    void aKeysEncodingIsSpelledAsItWasStored() throws Exception {
        database.execute("CREATE TABLE odd (\"a\"\"b\" int, \"C\" varchar(9))");
        assertThat(database.internals()
                        .resolve("odd", List.of("\"a\"\"b\"", "\"C\""))
                        .encoding())
                .isEqualTo("keys 1 [NUMBER, TEXT] \"a\"\"b\", \"C\"");
    }
}
