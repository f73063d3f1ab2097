<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension-point id="org.weft.model.importers" name="Importers" schema="schema/importers.exsd"/>
  <extension-point id="org.weft.model.exporters" name="Exporters" schema="schema/exporters.exsd"/>
</plugin>
