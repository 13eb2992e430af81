<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.thresh</groupId>
    <artifactId>thresh</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>thresh-apps</artifactId>
  <description>Repair, foreground and faces.</description>

  <properties>
    <module.name>dev.thresh.apps</module.name>
    <surefire.useModulePath>false</surefire.useModulePath>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.thresh</groupId>
      <artifactId>thresh-io</artifactId>
    </dependency>
  </dependencies>
</project>
