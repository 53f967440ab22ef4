package io.github.bloomguard.shop.defence;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Runs one flood at a time, against the port that this shop has opened. No request has a say in where it goes. */
@RestController
@RequestMapping("/api/defence/flood")
class FloodController {
    private static final int POPULAR_PRODUCTS = 200;

    /** @param rate unknown keys a second. At 0 the shoppers are alone. */
    record Order(
            @Min(value = 0, message = "must not be negative") @Max(value = 5000, message = "must be at most {value}")
            Integer rate,

            @Min(value = 1, message = "must be at least {value}") @Max(value = 300, message = "must be at most {value}")
            Integer seconds) {

        Order {
            rate = rate == null ? Integer.valueOf(1000) : rate;
            seconds = seconds == null ? Integer.valueOf(120) : seconds;
        }
    }

    private final JdbcTemplate jdbc;
    private final InetAddress address;
    private int port;
    private @Nullable Flood flood;

    FloodController(JdbcTemplate jdbc, @Value("${server.address}") InetAddress address) {
        this.jdbc = jdbc;
        this.address = address;
    }

    @EventListener(condition = "#event.applicationContext.serverNamespace == null")
    synchronized void opened(WebServerInitializedEvent event) {
        port = event.getWebServer().getPort();
    }

    @EventListener(ContextClosedEvent.class)
    synchronized void halt() {
        if (flood != null) {
            flood.stop();
        }
    }

    @GetMapping
    synchronized Flood.Status status() {
        return flood == null ? Flood.Status.NEVER_STARTED : flood.status();
    }

    @PutMapping
    synchronized Flood.Status start(@Valid @RequestBody Order order) {
        // Otherwise that port of 127.0.0.1 may be another program's.
        if (!address.isAnyLocalAddress() && !address.getHostAddress().equals("127.0.0.1")) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "The flood needs the shop to listen on 127.0.0.1.");
        }
        halt();
        List<String> popular = jdbc.query(
                "SELECT sku FROM product ORDER BY id LIMIT ?", (row, n) -> row.getString(1), POPULAR_PRODUCTS);
        flood = new Flood(port, popular, order.rate(), Duration.ofSeconds(order.seconds()));
        return status();
    }

    @DeleteMapping
    synchronized Flood.Status stop() {
        halt();
        return status();
    }
}
