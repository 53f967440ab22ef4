package io.github.bloomguard.jdbc.internal.h2;

import io.github.bloomguard.jdbc.PoolsContract;
import io.github.bloomguard.jdbc.TestDatabase;

class H2PoolsTest extends PoolsContract {

    @Override
    protected TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }
}
