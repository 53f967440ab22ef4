package io.github.bloomguard.benchmarks.plugin;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A row of the guarded table. */
@Entity
class Product {
    @Id
    long id;

    String sku = "";
    String name = "";
}
