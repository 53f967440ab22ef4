package io.github.bloomguard.contract;

import com.zaxxer.hikari.HikariDataSource;
import javax.sql.DataSource;
import org.apache.ibatis.session.SqlSessionFactory;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.FilterType;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;

/** An application that uses every style at once, on two data sources. */
@EnableAutoConfiguration
@EnableMethodSecurity
@EnableJpaRepositories(
        considerNestedRepositories = true,
        includeFilters = @ComponentScan.Filter(type = FilterType.ASSIGNABLE_TYPE, classes = JpaRepository.class))
@EnableJdbcRepositories(
        considerNestedRepositories = true,
        includeFilters =
                @ComponentScan.Filter(type = FilterType.ASSIGNABLE_TYPE, classes = DataJdbcStyle.Aggregates.class))
@Import({AbstractJdbcConfiguration.class, HandWrittenStyle.TemplateCatalogue.class, HandWrittenStyle.Client.class})
class Store {
    static ConfigurableApplicationContext start(String live, String archive, String property) {
        return new SpringApplicationBuilder(Store.class)
                .run(
                        "--live=" + live,
                        "--archive=" + archive,
                        "--bloom-guard.initialize-schema=always",
                        "--spring.jpa.hibernate.ddl-auto=none",
                        "--" + property);
    }

    @Bean
    @Primary
    HikariDataSource live(@Value("${live}") String url) {
        return pool(url);
    }

    @Bean
    HikariDataSource archive(@Value("${archive}") String url) {
        return pool(url);
    }

    @Bean
    SqlSessionFactory sessions(DataSource live) throws Exception {
        SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
        factory.setDataSource(live);
        return factory.getObject();
    }

    @Bean
    MapperFactoryBean<MyBatisStyle.ArticleMapper> mapper(SqlSessionFactory sessions) {
        var factory = new MapperFactoryBean<>(MyBatisStyle.ArticleMapper.class);
        factory.setSqlSessionFactory(sessions);
        return factory;
    }

    private static HikariDataSource pool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(2);
        return pool;
    }
}
