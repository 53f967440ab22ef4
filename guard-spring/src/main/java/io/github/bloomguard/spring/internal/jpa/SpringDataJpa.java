package io.github.bloomguard.spring.internal.jpa;

import io.github.bloomguard.spring.internal.data.PrivateFields;
import io.github.bloomguard.spring.internal.data.RepositoryMethod;
import io.github.bloomguard.spring.internal.data.RepositoryQueries;
import io.github.bloomguard.spring.internal.plan.Declaration;
import io.github.bloomguard.spring.internal.plan.Framework;
import io.github.bloomguard.spring.internal.plan.QueryDescription;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.Arrays;
import java.util.Set;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.data.jpa.repository.query.PartTreeJpaQuery;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;

/** Describes the methods of Spring Data JPA repositories on Hibernate. */
public final class SpringDataJpa implements Framework {
    private static final Set<String> CUSTOM_LOADERS = Set.of("SQLSelect", "HQLSelect", "Loader");

    @Override
    public @Nullable QueryDescription describe(String beanName, Object target, Declaration declaration) {
        if (!(target instanceof Advised proxy)
                || !(AopProxyUtils.getSingletonTarget(target) instanceof SimpleJpaRepository<?, ?> base)) {
            return null;
        }
        RepositoryMethod method = RepositoryMethod.of(proxy, declaration);
        Class<?> entity = method.repository().getDomainType();
        EntityManagerFactory factory =
                ((EntityManager) PrivateFields.read(base, "entityManager")).getEntityManagerFactory();
        boolean ownLoader = Arrays.stream(entity.getAnnotations())
                .anyMatch(annotation ->
                        CUSTOM_LOADERS.contains(annotation.annotationType().getSimpleName()));
        return RepositoryQueries.describe(
                method,
                method.query() instanceof PartTreeJpaQuery,
                ownLoader ? null : SimpleJpaRepository.class,
                new HibernatePaths(factory.unwrap(SessionFactoryImplementor.class)
                        .getMappingMetamodel()
                        .getEntityDescriptor(entity)),
                HibernateFramework.dataSourceOf(factory));
    }
}
