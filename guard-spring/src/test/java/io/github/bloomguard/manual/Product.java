package io.github.bloomguard.manual;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Product {
    @Id
    String sku;

    protected Product() {}

    Product(String sku) {
        this.sku = sku;
    }
}
