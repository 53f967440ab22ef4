package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.ibatis.builder.BuilderException;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.mapping.SqlSource;
import org.apache.ibatis.scripting.defaults.RawSqlSource;
import org.apache.ibatis.scripting.xmltags.ChooseSqlNode;
import org.apache.ibatis.scripting.xmltags.DynamicSqlSource;
import org.apache.ibatis.scripting.xmltags.ForEachSqlNode;
import org.apache.ibatis.scripting.xmltags.IfSqlNode;
import org.apache.ibatis.scripting.xmltags.MixedSqlNode;
import org.apache.ibatis.scripting.xmltags.StaticTextSqlNode;
import org.apache.ibatis.scripting.xmltags.TextSqlNode;
import org.apache.ibatis.scripting.xmltags.TrimSqlNode;
import org.apache.ibatis.scripting.xmltags.VarDeclSqlNode;
import org.apache.ibatis.type.TypeException;
import org.jspecify.annotations.Nullable;

/**
 * What a MyBatis statement can send.
 *
 * @param text its SQL with every conditional part
 * @param placeholders those of that text
 * @param isConditional whether some call may leave a part out
 */
record MyBatisSql(String text, List<ParameterMapping> placeholders, QueryShape shape, boolean isConditional) {

    static MyBatisSql of(MappedStatement statement) {
        SqlSource source = statement.getSqlSource();
        if (source.getClass() == RawSqlSource.class) {
            BoundSql sql = source.getBoundSql(null);
            return new MyBatisSql(sql.getSql(), sql.getParameterMappings(), QueryShape.of(sql.getSql()), false);
        }
        if (source.getClass() != DynamicSqlSource.class) {
            throw builtByCode();
        }
        Object root = Fields.read(source, "rootSqlNode");
        BoundSql longest = parsed(statement, textOf(root, true));
        String shortest = parsed(statement, textOf(root, false)).getSql();
        QueryShape shape = QueryShape.of(longest.getSql());
        return new MyBatisSql(
                longest.getSql(),
                longest.getParameterMappings(),
                shape == QueryShape.of(shortest) ? shape : QueryShape.UNKNOWN,
                !shortest.replaceAll("\\s", "").equals(longest.getSql().replaceAll("\\s", "")));
    }

    private static BoundSql parsed(MappedStatement statement, String text) {
        try {
            return new RawSqlSource(statement.getConfiguration(), text, Map.class).getBoundSql(null);
        } catch (BuilderException | TypeException e) {
            throw new GuardException("a #{} of its statement cannot be read (" + e.getMessage() + "). Correct it.");
        }
    }

    private static String textOf(@Nullable Object node, boolean conditional) {
        if (node == null || node instanceof VarDeclSqlNode) {
            return "";
        }
        if (node instanceof List<?> nodes) {
            return nodes.stream().map(each -> textOf(each, conditional)).collect(Collectors.joining(" "));
        }
        if (node instanceof StaticTextSqlNode) {
            return attribute(node, "text");
        }
        if (node instanceof TextSqlNode) {
            throw new GuardException("its statement has a ${}, with which a call can choose another table or condition."
                    + " Use #{} or <choose>.");
        }
        if (node instanceof ChooseSqlNode) {
            String branches = textOf(Fields.read(node, "ifSqlNodes"), true) + " "
                    + textOf(Fields.readOptional(node, "defaultSqlNode"), true);
            return conditional ? branches : "";
        }
        if (node instanceof IfSqlNode) {
            return conditional ? textOf(Fields.read(node, "contents"), true) : "";
        }
        if (node instanceof MixedSqlNode) {
            return textOf(Fields.read(node, "contents"), conditional);
        }
        if (node instanceof TrimSqlNode) {
            return enclosed(node, "prefix", "suffix", conditional);
        }
        if (node instanceof ForEachSqlNode) {
            return enclosed(node, "open", "close", conditional);
        }
        throw builtByCode();
    }

    private static String enclosed(Object node, String before, String after, boolean conditional) {
        return String.join(
                " ",
                attribute(node, before),
                textOf(Fields.read(node, "contents"), conditional),
                attribute(node, after));
    }

    private static String attribute(Object node, String name) {
        return Objects.toString(Fields.readOptional(node, name), "");
    }

    private static GuardException builtByCode() {
        return new GuardException("its SQL is built by a provider or a language driver, so it cannot be read."
                + " Use @Select or XML, or annotate a method of your own that calls this one.");
    }
}
