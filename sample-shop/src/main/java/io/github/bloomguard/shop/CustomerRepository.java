package io.github.bloomguard.shop;

import io.github.bloomguard.spring.BloomGuarded;
import org.springframework.data.repository.Repository;

interface CustomerRepository extends Repository<Customer, Long> {

    /** Nearly every address that is checked is free, so the guard answers nearly every call. */
    @BloomGuarded
    boolean existsByEmailIgnoreCase(String email);

    Customer save(Customer customer);
}
