<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension id="product" point="org.eclipse.core.runtime.products">
    <product name="Weft" application="org.eclipse.e4.ui.workbench.swt.E4Application">
      <property name="appName" value="Weft"/>
      <property name="applicationXMI" value="org.weft.ui/Application.e4xmi"/>
    </product>
  </extension>
</plugin>
