package io.github.bloomguard.benchmarks.proxy;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Product {
    @Id
    long id;

    @Column(unique = true)
    String sku = "";
}
