<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension id="parts" point="org.eclipse.e4.workbench.model">
    <fragment uri="fragment.e4xmi"/>
  </extension>
</plugin>
