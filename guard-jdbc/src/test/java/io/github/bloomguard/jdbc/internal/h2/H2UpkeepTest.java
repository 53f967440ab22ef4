package io.github.bloomguard.jdbc.internal.h2;

import io.github.bloomguard.jdbc.TestDatabase;
import io.github.bloomguard.jdbc.UpkeepContract;

class H2UpkeepTest extends UpkeepContract {

    @Override
    protected TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }

    @Override
    protected String range(long first, long last) {
        return "system_range(" + first + ", " + last + ")";
    }
}
