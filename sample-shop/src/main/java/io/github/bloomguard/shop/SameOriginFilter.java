package io.github.bloomguard.shop;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps other web sites out of a shop that has no log-in. A JSON body would not be enough: the actuator's POSTs take
 * none, and a site that points its own name at this machine is same-origin to the browser.
 */
@Component
class SameOriginFilter extends OncePerRequestFilter {

    private final List<String> hosts;

    SameOriginFilter(@Value("${shop.hosts}") String[] hosts) {
        this.hosts = List.of(hosts);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        response.setHeader("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'");
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (hosts.stream().noneMatch(request.getServerName()::equalsIgnoreCase)) {
            refuse(response, "The shop answers only to the host names in shop.hosts.");
        } else if (origin != null
                && !origin.equalsIgnoreCase(request.getScheme() + "://" + request.getHeader(HttpHeaders.HOST))) {
            refuse(response, "The shop takes no requests from other web sites.");
        } else {
            chain.doFilter(request, response);
        }
    }

    private static void refuse(HttpServletResponse response, String detail) throws IOException {
        response.setStatus(HttpServletResponse.SC_FORBIDDEN);
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.getOutputStream().print("{\"status\":403,\"title\":\"Forbidden\",\"detail\":\"" + detail + "\"}");
    }
}
