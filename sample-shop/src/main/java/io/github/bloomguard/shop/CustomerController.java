package io.github.bloomguard.shop;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/customers")
class CustomerController {

    /** Only ASCII, as in a browser's e-mail field: databases disagree on the case of other letters. */
    record Address(
            @NotBlank(message = "is required")
            @Size(max = 254, message = "must be at most {max} characters long")
            @Email(regexp = "\\p{Graph}*", message = "must be an ASCII address such as name@example.com")
            String email) {

        Address {
            email = email == null ? "" : email.strip();
        }
    }

    record Availability(boolean taken) {}

    private final CustomerRepository customers;

    CustomerController(CustomerRepository customers) {
        this.customers = customers;
    }

    @GetMapping("/taken")
    Availability check(@Valid Address address) {
        return new Availability(customers.existsByEmailIgnoreCase(address.email()));
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    Customer signUp(@Valid @RequestBody Address address) {
        return Unique.insert(() -> customers.save(new Customer(address.email())), "This e-mail address is taken.");
    }
}
