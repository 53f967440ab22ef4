package io.github.bloomguard.spring.autoconfigure;

import io.github.bloomguard.spring.internal.aspect.GuardAdvisor;
import io.github.bloomguard.spring.internal.aspect.TransactionManagers;
import io.github.bloomguard.spring.internal.bootstrap.BloomGuardProperties;
import io.github.bloomguard.spring.internal.bootstrap.EarlyDeclarations;
import io.github.bloomguard.spring.internal.bootstrap.GuardLifecycle;
import io.github.bloomguard.spring.internal.bootstrap.RunningGuards;
import io.github.bloomguard.spring.internal.datajdbc.SpringDataJdbc;
import io.github.bloomguard.spring.internal.jpa.HibernateFramework;
import io.github.bloomguard.spring.internal.jpa.SpringDataJpa;
import io.github.bloomguard.spring.internal.mybatis.MyBatisFramework;
import io.github.bloomguard.spring.internal.pool.PoolWrapping;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Starts the guards that annotations and properties declare. It is public so that a test slice can import it. */
@AutoConfiguration
@EnableConfigurationProperties(BloomGuardProperties.class)
@Import({
    BloomGuardAutoConfiguration.AutoProxying.class,
    ApplicationHooksConfiguration.class,
    ManagementConfiguration.class
})
public final class BloomGuardAutoConfiguration {

    BloomGuardAutoConfiguration() {}

    /** Static and free of collaborators, since advisors are created while post-processors are still being set up. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static GuardAdvisor bloomGuardAdvisor(Environment environment) {
        return new GuardAdvisor(environment.getProperty("spring.aop.proxy-target-class", Boolean.class, true));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PoolWrapping bloomGuardPoolWrapping(ConfigurableListableBeanFactory beans, Environment environment) {
        return new PoolWrapping(beans, () -> EarlyDeclarations.of(beans, environment));
    }

    @Bean
    RunningGuards bloomGuards() {
        return new RunningGuards();
    }

    @Bean
    @DependsOnDatabaseInitialization
    GuardLifecycle bloomGuardLifecycle(
            ConfigurableListableBeanFactory beans,
            BloomGuardProperties properties,
            GuardAdvisor advisor,
            RunningGuards guards) {
        return new GuardLifecycle(beans, properties, advisor, guards);
    }

    @Bean
    TransactionManagers bloomGuardTransactionManagers(ListableBeanFactory beans) {
        return new TransactionManagers(beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"org.hibernate.Session", "org.springframework.orm.jpa.EntityManagerHolder"})
    static class WithHibernate {
        @Bean
        HibernateFramework bloomGuardHibernateFramework(ListableBeanFactory beans) {
            return new HibernateFramework(beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"org.hibernate.Session", "org.springframework.data.jpa.repository.JpaRepository"})
    static class WithSpringDataJpa {
        @Bean
        SpringDataJpa bloomGuardSpringDataJpa() {
            return new SpringDataJpa();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.jdbc.repository.support.SimpleJdbcRepository")
    static class WithSpringDataJdbc {
        @Bean
        SpringDataJdbc bloomGuardSpringDataJdbc(ListableBeanFactory beans) {
            return new SpringDataJdbc(beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"org.apache.ibatis.session.SqlSession", "org.mybatis.spring.SqlSessionTemplate"})
    static class WithMyBatis {
        @Bean
        MyBatisFramework bloomGuardMyBatisFramework(ListableBeanFactory beans) {
            return new MyBatisFramework(beans);
        }
    }

    static class AutoProxying implements ImportBeanDefinitionRegistrar {
        @Override
        public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
            AopConfigUtils.registerAutoProxyCreatorIfNecessary(registry);
        }
    }
}
