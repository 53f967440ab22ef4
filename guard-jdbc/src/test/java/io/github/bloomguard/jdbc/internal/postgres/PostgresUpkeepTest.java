package io.github.bloomguard.jdbc.internal.postgres;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.UpkeepContract;
import io.github.bloomguard.servers.PostgresServer;

class PostgresUpkeepTest extends UpkeepContract {

    @Override
    protected TestDatabase createDatabase() {
        return new TestDatabase(PostgresServer.shared().createDatabase());
    }

    @Override
    protected String range(long first, long last) {
        return "generate_series(" + first + ", " + last + ")";
    }
}
