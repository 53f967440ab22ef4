package io.github.bloomguard.jdbc.plugin;

import io.github.bloomguard.jdbc.TestDatabase;

class MySqlBoundsTest extends BoundsContract {

    @Override
    TestDatabase createDatabase() {
        return mySql("");
    }
}
