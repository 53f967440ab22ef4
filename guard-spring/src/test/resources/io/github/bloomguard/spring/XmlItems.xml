<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "https://mybatis.org/dtd/mybatis-3-mapper.dtd">
<mapper namespace="io.github.bloomguard.spring.XmlItems">
  <select id="search" resultType="long">
    select id from item
    <where>
      <if test="code != ''">code = #{code}</if>
    </where>
  </select>
  <select id="among" resultType="long">
    select id from item where code in
    <foreach collection="codes" item="code" open="(" separator="," close=")">#{code}</foreach>
  </select>
</mapper>
