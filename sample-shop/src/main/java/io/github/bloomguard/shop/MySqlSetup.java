package io.github.bloomguard.shop;

import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.flyway.autoconfigure.FlywayConfigurationCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.PropertySource;

/** Lets the URL alone pick MySQL or MariaDB. An application that runs only there would put both settings in its properties. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnExpression("environment.getProperty('spring.datasource.url', '') matches 'jdbc:(mysql|mariadb):.*'")
@PropertySource("classpath:mysql.properties")
class MySqlSetup {

    /** The two share their SQL with each other, but not with H2 and PostgreSQL. */
    @Bean
    FlywayConfigurationCustomizer mySqlMigrations() {
        return flyway -> flyway.locations("classpath:db/mysql");
    }
}
