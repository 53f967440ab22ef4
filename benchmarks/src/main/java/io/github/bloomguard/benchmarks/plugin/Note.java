package io.github.bloomguard.benchmarks.plugin;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A row of a table that has no guard. */
@Entity
class Note {
    @Id
    long id;

    String body = "A short note";

    Note() {}

    Note(long id) {
        this.id = id;
    }
}
