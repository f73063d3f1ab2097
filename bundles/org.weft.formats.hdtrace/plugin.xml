<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.weft.model.importers">
    <importer id="hdtrace" name="HDTrace (.proj)" class="org.weft.formats.hdtrace.HdTraceImporter"/>
  </extension>
</plugin>
