package io.github.bloomguard.spring.autoconfigure;

import io.github.bloomguard.spring.internal.bootstrap.BloomGuardProperties;
import io.github.bloomguard.spring.internal.datajdbc.DataJdbcHook;
import io.github.bloomguard.spring.internal.jpa.HibernateHook;
import io.github.bloomguard.spring.internal.writes.ApplicationHooks;
import io.github.bloomguard.spring.internal.writes.BloomWriteAdvisor;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The hooks of {@code write-hooks=application}. Unless a property asks for them, no write is intercepted. */
@Configuration(proxyBeanMethods = false)
@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
@Conditional(ApplicationHooksConfiguration.Wanted.class)
final class ApplicationHooksConfiguration {

    private ApplicationHooksConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ApplicationHooks bloomGuardApplicationHooks() {
        return new ApplicationHooks();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BloomWriteAdvisor bloomGuardWriteAdvisor(
            ConfigurableListableBeanFactory beans, ApplicationHooks hooks, Environment environment) {
        return new BloomWriteAdvisor(
                beans, hooks, environment.getProperty("spring.aop.proxy-target-class", Boolean.class, true));
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(Wanted.class)
    @ConditionalOnClass(name = {"org.hibernate.Session", "org.springframework.orm.jpa.EntityManagerHolder"})
    static final class WithHibernate {
        private WithHibernate() {}

        @Bean
        static HibernateHook bloomGuardHibernateHook(ListableBeanFactory beans, ApplicationHooks hooks) {
            return new HibernateHook(beans, hooks);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(Wanted.class)
    @ConditionalOnClass(name = "org.springframework.data.jdbc.core.convert.DataAccessStrategy")
    static final class WithSpringDataJdbc {
        private WithSpringDataJdbc() {}

        @Bean
        static DataJdbcHook bloomGuardDataJdbcHook(ListableBeanFactory beans, ApplicationHooks hooks) {
            return new DataJdbcHook(beans, hooks);
        }
    }

    static final class Wanted implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            BloomGuardProperties properties = BloomGuardProperties.of(context.getEnvironment());
            return properties != null && properties.wantsApplicationHooks();
        }
    }
}
