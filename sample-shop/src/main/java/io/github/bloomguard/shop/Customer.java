package io.github.bloomguard.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

@Entity
class Customer {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long id;

    private String email;

    @SuppressWarnings("NullAway.Init") // Hibernate fills the fields.
    protected Customer() {}

    Customer(String email) {
        this.email = email;
    }

    public @Nullable Long getId() {
        return id;
    }

    public String getEmail() {
        return email;
    }
}
