package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.mapping.Finder.Result;
import io.github.bloomguard.spring.source.Sessions;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.ibatis.binding.BindingException;
import org.apache.ibatis.binding.MapperMethod.MethodSignature;
import org.apache.ibatis.binding.MapperMethod.SqlCommand;
import org.apache.ibatis.binding.MapperProxy;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.mapping.StatementType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSessionFactory;
import org.jspecify.annotations.Nullable;
import org.mybatis.spring.SqlSessionHolder;
import org.mybatis.spring.SqlSessionTemplate;
import org.mybatis.spring.transaction.SpringManagedTransactionFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.core.Ordered;

/** Reads MyBatis mappers, and the sessions that mybatis-spring binds to a transaction. */
public final class MyBatisMapping implements Mapping, Sessions, Ordered {
    /** The methods that a plug-in can intercept without seeing a query. */
    private static final Set<String> WRITING = Set.of("update", "batch", "flushStatements", "commit", "rollback");

    @Override
    public @Nullable Finder finder(Object target, Method method) {
        Object inner = AopProxyUtils.getSingletonTarget(target);
        if (inner != null) {
            return finder(inner, method);
        }
        if (method.isDefault()
                || !Proxy.isProxyClass(target.getClass())
                || !(Proxy.getInvocationHandler(target) instanceof MapperProxy<?> proxy)) {
            return null;
        }
        if (!(Fields.read(proxy, "sqlSession") instanceof SqlSessionTemplate template)
                || template.getClass() != SqlSessionTemplate.class
                || !isManaged(template.getConfiguration().getEnvironment())) {
            throw new GuardException("the guard cannot see the database and transaction of this mapper's session."
                    + " Use @Mapper or @MapperScan with a plain SqlSessionTemplate and Spring's transactions.");
        }
        Configuration configuration = template.getConfiguration();
        Class<?> mapper = (Class<?>) Fields.read(proxy, "mapperInterface");
        MappedStatement statement = statementOf(configuration, mapper, method);
        configuration.getInterceptors().forEach(MyBatisMapping::requireBlindToQueries);

        MethodSignature signature = new MethodSignature(configuration, mapper, method);
        MyBatisSql sql = MyBatisSql.of(statement);
        MyBatisCalls calls = new MyBatisCalls(template.getSqlSessionFactory(), statement, signature, sql);
        return new Finder(
                configuration.getEnvironment().getDataSource(),
                List.of(),
                Result.UNKNOWN,
                false,
                calls::accepts,
                sql.text(),
                calls,
                MyBatisResults.absent(statement, signature, sql.shape()));
    }

    @Override
    public int getOrder() {
        return 0;
    }

    @Override
    public @Nullable Session inspect(Object key, Object resource) {
        if (!(key instanceof SqlSessionFactory factory) || !(resource instanceof SqlSessionHolder holder)) {
            return null;
        }
        Environment environment = factory.getConfiguration().getEnvironment();
        // A managed session borrows its connection through Spring, which binds it as a resource of its own.
        return isManaged(environment)
                ? new Session(environment.getDataSource(), holder.getExecutorType() == ExecutorType.BATCH, null)
                : null;
    }

    private static boolean isManaged(Environment environment) {
        return environment.getTransactionFactory().getClass() == SpringManagedTransactionFactory.class;
    }

    private static MappedStatement statementOf(Configuration configuration, Class<?> mapper, Method method) {
        SqlCommand command;
        try {
            command = new SqlCommand(configuration, mapper, method);
        } catch (BindingException e) {
            throw new GuardException("MyBatis has no statement for it. Add @Select, or load the mapper's XML file.");
        }
        MappedStatement statement =
                command.getType() == SqlCommandType.SELECT ? configuration.getMappedStatement(command.getName()) : null;
        if (statement == null || statement.isDirtySelect() || statement.getStatementType() == StatementType.CALLABLE) {
            throw new GuardException(
                    "it is not a plain SELECT, and only lookups can be guarded. Remove the annotation.");
        }
        return statement;
    }

    /** A plug-in can change a query's table, key or result, or clear per-thread state that a skipped call would leave. */
    private static void requireBlindToQueries(Interceptor plugIn) {
        Intercepts intercepts = plugIn.getClass().getAnnotation(Intercepts.class);
        if (intercepts == null
                || !Arrays.stream(intercepts.value()).allMatch(each -> WRITING.contains(each.method()))) {
            throw new GuardException("the MyBatis plug-in " + plugIn.getClass().getName()
                    + " sees queries, and may change their table, key or result. If it does not for this one,"
                    + " annotate a method of your own that calls it.");
        }
    }
}
