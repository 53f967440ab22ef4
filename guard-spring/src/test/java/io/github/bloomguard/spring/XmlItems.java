package io.github.bloomguard.spring;

import java.util.List;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Param;

/** A MyBatis mapper whose statements are in the XML file of its name. */
@Mapper
interface XmlItems {
    @BloomGuarded(table = "item", column = "code")
    List<Long> search(@Param("code") String code);

    @BloomGuarded(table = "item", column = "code")
    List<Long> among(@Param("codes") List<String> codes);
}
