package io.github.bloomguard.manual;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The application of the examples in docs/testing.md. */
@SpringBootApplication
class Application {}
