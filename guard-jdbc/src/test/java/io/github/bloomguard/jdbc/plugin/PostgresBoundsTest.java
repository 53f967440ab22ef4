package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class PostgresBoundsTest extends BoundsContract {

    @Override
    TestDatabase createDatabase() {
        return postgres();
    }
}
