package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class H2BoundsTest extends BoundsContract {

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.h2("");
    }
}
