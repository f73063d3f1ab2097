<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="400"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="ConstantName"/>
    <module name="EmptyCatchBlock">
      <property name="commentFormat" value=".+"/>
    </module>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="MemberName"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="MethodName"/>
    <module name="ModifierOrder"/>
    <module name="NeedBraces"/>
    <module name="OneTopLevelClass"/>
    <module name="RedundantModifier"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="TypeName">
      <property name="format" value="^(?!I[A-Z])(?!.*(Manager|Util|Utils|Impl)$)[A-Z][A-Za-z0-9]*$"/>
    </module>
    <module name="UnusedImports"/>
  </module>
</module>
