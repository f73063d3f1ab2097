<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.weft.model.importers">
    <importer id="otf2" name="OTF2" class="org.weft.formats.otf2.Otf2Importer"/>
  </extension>
  <extension point="org.weft.model.exporters">
    <exporter id="otf2" class="org.weft.formats.otf2.Otf2Exporter"/>
  </extension>
</plugin>
