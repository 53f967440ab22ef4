package io.github.bloomguard.spring.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;
import org.springframework.core.ResolvableType;

class KeyExpressionTest {
    public interface Id {}

    public record Sku(String value) implements Id {}

    public record Row(Id id) {}

    public interface Rows {
        int save(Row row, Id id);
    }

    private static KeyExpression written(String text) {
        Method save = Rows.class.getMethods()[0];
        return new KeyExpression(text, save, index -> ResolvableType.forMethodParameter(save, index), true);
    }

    @Test
    void aWrittenKeyMayReadWhatOnlyASubclassHas() {
        Object[] arguments = {new Row(new Sku("first")), new Sku("second")};
        assertThat(written("#p0.id.value").read(arguments)).isEqualTo("first");
        assertThat(written("#p1.value()").read(arguments)).isEqualTo("second");
    }

    @Test
    void aMisspeltNameIsStillRefused() {
        assertThatThrownBy(() -> written("#p0.di")).hasMessageContainingAll("'di'", "property of Row");
        assertThatThrownBy(() -> written("#nothing")).hasMessageContainingAll("#p0", "#result");
    }
}
